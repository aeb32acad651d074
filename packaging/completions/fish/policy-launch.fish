# fish completion for policy-launch.

complete -c policy-launch -f

set -l first complete -c policy-launch -n __fish_use_subcommand
$first -a promote -d 'Install the pinned agent'
$first -a rollback -d 'Undo that'
$first -a status -d 'Say whether the launcher is active'
$first -a profile -d 'Print the Nono profile of a launch'
$first -a prove -d 'Try that profile in a real sandbox'
$first -a run -d 'Run the agent in the sandbox'
$first -a report -d 'Tell what the live or last run did'
$first -a undo -d 'Put the worktree back as that run found it'
$first -l help -d 'Show the usage'
$first -l version -d 'Show the version'

set -l when complete -c policy-launch -n
set -l in __fish_seen_subcommand_from
set -l folder -x -a '(__fish_complete_directories)'
set -l provider -x -a 'lmstudio anthropic openai google openrouter'
$when "$in promote" -l from $folder -d 'A folder with the node_modules of the agent'
$when "$in promote" -l untested-nono -d 'Accept another version of Nono'
$when "$in promote status profile prove run" -l agent -x -a 'pi claude codex' -d 'The coding agent'
$when "$in promote profile prove run" -l provider $provider -d 'The one route to a model'
$when "$in report undo" -l run -x -d 'An earlier run'
$when "$in profile prove run report undo" -l worktree $folder -d 'The folder that the agent may change'
$when "$in profile prove run" -l core -x -a agent-core -d 'What else it may read'
$when "$in profile prove run" -l broker -x -a dev -d 'Add a shell and git'
$when "$in profile prove run" -l registry -x -a 'npm pypi' -d 'Allow GET to this registry'
$when "$in profile prove run" -l env-file -rF -d 'A secret file that programs may read'
$when "$in run" -l instructions -rF -d 'Text for the model'
$when "$in prove" -l live -d 'Also check with the real key'
$when "$in prove" -l approve $provider -d 'Consent to that check'
$when "$in prove run" -l model -x -d 'The model of the provider'
$when "$in run" -l continue -d 'Resume the last run'
$when "$in run" -l max-time -x -d 'End the run after this time'
$when "$in status run report" -l json -d 'Print JSON'
