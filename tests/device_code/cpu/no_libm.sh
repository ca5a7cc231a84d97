#!/bin/sh
# A library must never be checked against itself: the checker's objects may call only these.
set -eu
[ $# -gt 0 ]
symbols=$(nm -u "$@")
! echo "$symbols" | grep ' U ' | grep -vE ' U (mem(cpy|set)|composition_of|cpu_(count|screen)_[a-z_]*|__stack_chk_fail|_GLOBAL_OFFSET_TABLE_)$'
