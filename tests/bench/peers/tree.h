/* What the bison parsers share: ready tokens, a character each, and a tree with a node for each reduction. */
#pragma once

#include <stdlib.h>

typedef struct Node {
  int symbol;
  struct Node* children[3];
} Node;

typedef struct Run {
  const char* next_token;
  Node* root;
} Run;

#ifndef __cplusplus
#define YYMAXDEPTH 100000000

static Node* node(int symbol, Node* first, Node* second, Node* third) {
  Node* made = malloc(sizeof(Node));
  *made = (Node){symbol, {first, second, third}};
  return made;
}

static int yylex(Run* run) { return *run->next_token++; }

static void yyerror(Run* run, const char* message) {
  (void)run;
  (void)message;
}
#endif
