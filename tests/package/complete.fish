# complete.fish FOLDER LINE...: prints a row for each line, of what fish offers at its end.

for file in $argv[1]/*
    source $file
end
for line in $argv[2..]
    echo (complete --do-complete $line | string replace --regex '\t.*' '')
end
