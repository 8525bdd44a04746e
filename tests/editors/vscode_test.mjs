// usage: node [--test-name-pattern=REGEX] tests/editors/vscode_test.mjs VSIX
import "./vscode/server.mjs";
import "./vscode/language.mjs";
import "./vscode/forest.mjs";
import "./vscode/pictures.mjs";
import "./vscode/testing.mjs";
