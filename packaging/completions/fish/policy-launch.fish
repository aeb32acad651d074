# fish completion for policy-launch.

complete -c policy-launch -f

set -l first complete -c policy-launch -n __fish_use_subcommand
$first -a promote -d 'Install the pinned Pi'
$first -a rollback -d 'Undo that'
$first -a status -d 'Say whether the launcher is active'
$first -a profile -d 'Print the Nono profile of a launch'
$first -a prove -d 'Try that profile in a real sandbox'
$first -a run -d 'Run Pi in the sandbox'
$first -l help -d 'Show the usage'
$first -l version -d 'Show the version'

set -l when complete -c policy-launch -n
set -l in __fish_seen_subcommand_from
set -l folder -x -a '(__fish_complete_directories)'
set -l provider -x -a 'lmstudio anthropic openai google openrouter'
$when "$in promote" -l from $folder -d 'A folder with the node_modules of Pi'
$when "$in promote" -l untested-nono -d 'Accept another version of Nono'
$when "$in profile prove run" -l provider $provider -d 'The one route to a model'
$when "$in profile prove run" -l worktree $folder -d 'The folder that the agent may change'
$when "$in profile prove run" -l core -x -a agent-core -d 'What else it may read'
$when "$in profile prove run" -l broker -x -a dev -d 'Add a shell and controlled commands'
$when "$in prove" -l live -d 'Also check with the real key'
$when "$in prove" -l approve $provider -d 'Consent to that check'
$when "$in prove run" -l model -x -d 'The model of the provider'
$when "$in run" -l continue -d 'Resume the last run'
$when "$in run" -l max-time -x -d 'End the run after this time'
$when "$in status run" -l json -d 'Print JSON'
