# fish completion for policyc.

set -l first complete -c policyc -n __fish_use_subcommand
$first -a build -d 'Build the guard and the launcher for a policy'
$first -a init -d 'Start a policy of your own'
$first -a diff -d 'Show the calls whose verdict would change'
$first -a rules -d 'Print the rules of a policy'
$first -a install -d 'Register a guard with hosts'
$first -a uninstall -d 'Remove that registration'
$first -a doctor -d 'Prove that each host is guarded'
$first -a log -d 'Report what was refused'
$first -a saved -d 'List the copies that were saved before calls'
$first -a restore -d 'Bring back what a call destroyed'
$first -a replay -d 'Show what would have been refused in transcripts'
$first -l help -d 'Show the usage'
$first -l version -d 'Show the version'

set -l when complete -c policyc -n
set -l in __fish_seen_subcommand_from
$when "$in install uninstall doctor" -f -a 'claude codex gemini copilot cursor pi opencode all'
$when "not __fish_use_subcommand; and not $in init diff rules install uninstall doctor log saved restore replay" \
    -s o -r -d 'The output folder'
$when "$in install replay" -l policy -r -F -d 'The policy to use'
$when "$in install uninstall" -l project -d 'Change the settings of this project'
$when "$in install uninstall restore" -l dry-run -d 'Show the changes, and make none'
$when "$in install" -l attended -d 'Pass an ask on to the user'
$when "$in install" -l unattended -d 'Refuse an ask'
$when "$in doctor" -l no-start -d 'Do not start the host'
$when "$in log saved" -l since -x -a '24h 7d all' -d 'How far back'
$when "$in diff log saved replay" -l json -d 'Print JSON'
$when "$in restore" -l last -d 'The newest entry of this project'
$when "$in restore" -l to -r -F -d 'Restore below this folder'
