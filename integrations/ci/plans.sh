#!/usr/bin/env bash
# Checks the plans that have changed since BASE, validates them if MODEL is set,
# and prints the findings as GitHub annotations. Run it at the repository's root.
#
#   [MODEL=anthropic/ID] [BUDGET=2] plans.sh BASE [PATHSPEC...]
#
# File names and texts come from the pull request, so none is evaluated, and
# none is printed where the runner could take it for a command.
set -euo pipefail

base=${1:?usage: plans.sh BASE [PATHSPEC...]}
shift
[ $# -gt 0 ] || set -- PLAN.md 'plans/*.md' 'docs/plans/*.md'
max_validated=10

log=$(mktemp)
changed=$(mktemp)
trap 'rm -f "$log" "$changed"' EXIT
# Through a file, so that a bad BASE fails and is not read as "no changes".
git diff -z --name-only --no-renames --diff-filter=d --end-of-options "$base...HEAD" -- "$@" >"$changed"

failed=0 validated=0

# attempt runs a command of deliberate. Exit 1 has its own annotations; any other failure gets one here.
attempt() {
	local code=0
	deliberate "$@" --format github 2>>"$log" </dev/null || code=$?
	[ $code -le 1 ] || echo "::error::deliberate $1 could not finish on a plan (exit $code); see the log."
	[ $code -eq 0 ] || failed=1
}

while IFS= read -r -d '' name; do
	file=./$name
	printf '\n%q\n' "$name" >>"$log"
	if [ -L "$file" ] || [ ! -f "$file" ]; then # a link could lead to the runner's secrets
		echo "Skipped: not a regular file." >>"$log"
	elif [[ $file == */spec.md || $file == */SPEC.md || $file == */requirements.md ]]; then
		echo "Skipped: a spec is read with its plan." >>"$log"
	elif grep -q '^<!-- deliberate:evidence' "$file"; then
		# Only a warning, since carrying a plan out makes its evidence go too.
		deliberate verify "$file" >>"$log" 2>&1 </dev/null ||
			echo "::warning::Evidence in a changed record no longer holds; see the log."
	elif [[ $file == */deliberations/* || $file == */adversarial-reviews/* || $file == *-adr.md ]]; then
		echo "Skipped: a record with no evidence." >>"$log"
	else
		attempt check "$file"
		if [ -z "${MODEL:-}" ]; then
			echo "Not validated: no model is set." >>"$log"
		elif ((++validated > max_validated)); then
			echo "::error::More than $max_validated plans have changed, and one was not validated."
			failed=1
		else # --fresh, since the pull request could carry an earlier verdict of its own
			attempt validate "$file" --model "$MODEL" --budget "${BUDGET:-2}" --fresh
		fi
	fi
done <"$changed"

token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
cat "$log"
echo "::$token::"
exit $failed
