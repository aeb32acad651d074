# fish completion for policy-guard.

complete -c policy-guard -f

set -l first complete -c policy-guard -n __fish_use_subcommand
$first -a check -d 'Judge a shell command'
$first -a explain -d 'Also show what it would run and touch'
$first -a batch -d 'Answer JSON lines'
$first -a hook -d 'Answer the pre-tool hook of a host'
$first -l help -d 'Show the usage'
$first -l version -d 'Show the version'

set -l when complete -c policy-guard -n
set -l in __fish_seen_subcommand_from
set -l folder -x -a '(__fish_complete_directories)'
$when "$in check explain" -l cwd $folder -d 'Where the command would run'
$when "$in check explain" -l worktree $folder -d 'The folder that the agent may change'
$when "$in check explain" -l root $folder -d 'A further such folder'
$when "$in check explain" -l json -d 'Print JSON'
$when "$in check explain batch" -l save -d 'Save what the call would destroy'
$when "$in explain" -l grants -d 'Answer as the hook would, with grants'
$when "$in batch" -l matches -d 'List every rule that matched'
$when "$in hook" -a 'claude codex gemini copilot cursor pi opencode'
$when "$in hook" -l attended -d 'Pass an ask on to the user'
$when "$in hook" -l lines -d 'Answer one payload a line'
$when "$in hook" -l dry-run -d 'Answer as batch does, and log and save nothing'
