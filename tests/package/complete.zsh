# complete.zsh FOLDER LINE...: prints a row for each line, of what zsh offers at its end.
# Completion runs only in the line editor, so each line is typed into a shell on a terminal, where
# compadd records its matches. Return is never pressed.

zmodload zsh/zpty
cat > ~/.zshrc <<SETUP
fpath=(${(q)1} \$fpath)
autoload -U compinit && compinit -u -D
compadd() {
  (( \${@[(I)-[ADO]]} )) && { builtin compadd "\$@"; return }
  local -a matches
  builtin compadd -O matches "\$@"
  offered+=(\$matches)
  (( \$#matches ))
}
report() {
  offered=()
  zle complete-word
  print -r -- \${(u)offered} >> ~/offered
  BUFFER=
  print REPORTED
}
zle -N report && bindkey '^I' report && print READY
SETUP
zpty shell zsh -d -i
zpty -r shell output '*READY*'
for line in $@[2,-1]; do
  zpty -w -n shell $line$'\t'
  zpty -r shell output '*REPORTED*'
done
zpty -d shell
cat ~/offered
