# Builds libmarpa's whole forest for a sum of ARGV[0] operands, through the thin interface. Prints the seconds.
use strict;
use warnings;
use Marpa::R2;
use Time::HiRes qw(time);

my $began = time;
my $grammar = Marpa::R2::Thin::G->new({ if => 1 });
$grammar->force_valued();
my ($sum, $plus, $operand) = map { $grammar->symbol_new() } 1 .. 3;
$grammar->start_symbol_set($sum);
$grammar->rule_new($sum, [$sum, $plus, $sum]);
$grammar->rule_new($sum, [$operand]);
$grammar->precompute();

my $recogniser = Marpa::R2::Thin::R->new($grammar);
$recogniser->earley_item_warning_threshold_set(0);
$recogniser->start_input();
for my $token ($operand, ($plus, $operand) x ($ARGV[0] - 1)) {
    $recogniser->alternative($token, 1, 1);
    $recogniser->earleme_complete();
}
my $forest = Marpa::R2::Thin::B->new($recogniser, $recogniser->latest_earley_set());
die "the forest is not ambiguous\n" if $forest->ambiguity_metric() < 2;
print time - $began, "\n";
