# complete.bash FOLDER LINE...: prints a row for each line, of what bash offers at its end.

for file in "$1"/*; do
  # shellcheck source=/dev/null
  . "$file"
done
for line in "${@:2}"; do
  read -ra COMP_WORDS <<<"$line"
  [[ $line != *' ' ]] || COMP_WORDS+=('')
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  [[ $(complete -p "${COMP_WORDS[0]}") =~ -F\ ([a-z_]+) ]]
  "${BASH_REMATCH[1]}" "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
  echo "${COMPREPLY[*]}"
done
