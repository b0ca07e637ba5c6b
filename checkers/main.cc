#include "hone/checkers/cli/run.h"

int main(int count, char** words) { return hone::run(count, words); }
