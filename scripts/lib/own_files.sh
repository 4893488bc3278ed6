# SPDX-License-Identifier: Apache-2.0
# Files whose names a script chose. As for the samples' results, the folder .written-by-oclfeat beside
# each holds an empty file that is named after the digest of its name and content.
# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

digest_of() { cat <(echo "${1##*/}") - <"$1" | sha256sum | cut -d ' ' -f 1; }

# Fails if anything is at the path $1 but what publish left.
require_own_or_absent() {
    [[ -e $1 || -L $1 ]] || return 0
    [[ -f $1 && ! -L $1 && -e ${1%/*}/.written-by-oclfeat/$(digest_of "$1") ]] ||
        fail "$1 is not an earlier run's result, or has been changed; move it away, or give another folder to --out"
}

# publish FOLDER FILE...: copies the files into the folder. None is replaced until all are there.
publish() (
    folder=$1 marks=$1/.written-by-oclfeat
    shift
    for file; do require_own_or_absent "$folder/${file##*/}"; done
    mkdir -p "$marks"
    part=$(mktemp -d "$marks/part.XXXXXXXX")
    trap 'rm -rf "$part"' EXIT
    cp "$@" "$part" || fail "${*##*/} cannot be written to $folder"
    for file; do
        touch "$marks/$(digest_of "$file")"
        mv "$part/${file##*/}" "$folder"
    done
)
