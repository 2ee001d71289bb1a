# Bash completion for tarn, from "tarn describe bash".
_tarn() {
    local words='' command=''
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    case $command:$3:$2 in
    :*) words='--help --version render export inspect diff serve health describe' ;;
    render:--output:* | render:-o:*) words='' ;;
    render:--set:*) words='' ;;
    render:--style:*) words='' ;;
    render:--stdin-path:*) words='' ;;
    render:--effects:*) words='' ;;
    render:--device:*) words='auto cpu gpu ' ;;
    render:--server:*) words='' ;;
    render:--jobs:* | render:-j:*) words='auto ' ;;
    render:--limit:*) words='' ;;
    render:*:-*) words='--help --output --set --style --stdin-path --effects --device --server --watch --jobs --force --quiet --limit' ;;
    render:*) words='' ;;
    export:--to:*) words='godot love web tiled ' ;;
    export:--output:* | export:-o:*) words='' ;;
    export:--set:*) words='' ;;
    export:--style:*) words='' ;;
    export:--stdin-path:*) words='' ;;
    export:--effects:*) words='' ;;
    export:--device:*) words='auto cpu gpu ' ;;
    export:--server:*) words='' ;;
    export:--jobs:* | export:-j:*) words='auto ' ;;
    export:--limit:*) words='' ;;
    export:*:-*) words='--help --to --output --set --style --stdin-path --effects --device --server --watch --jobs --force --quiet --limit' ;;
    export:*) words='' ;;
    inspect:--set:*) words='' ;;
    inspect:--style:*) words='' ;;
    inspect:--stdin-path:*) words='' ;;
    inspect:--effects:*) words='' ;;
    inspect:--limit:*) words='' ;;
    inspect:*:-*) words='--help --set --style --stdin-path --effects --limit' ;;
    inspect:*) words='' ;;
    diff:--output:* | diff:-o:*) words='' ;;
    diff:--tolerance:*) words='' ;;
    diff:--set:*) words='' ;;
    diff:--style:*) words='' ;;
    diff:--effects:*) words='' ;;
    diff:--device:*) words='auto cpu gpu ' ;;
    diff:--limit:*) words='' ;;
    diff:*:-*) words='--help --output --tolerance --json --set --style --effects --device --limit' ;;
    diff:*) words='' ;;
    serve:--listen:*) words='' ;;
    serve:--workers:*) words='auto ' ;;
    serve:--queue:*) words='' ;;
    serve:--timeout:*) words='' ;;
    serve:--worker-memory:*) words='auto ' ;;
    serve:--cache:*) words='' ;;
    serve:--assets:*) words='' ;;
    serve:--effects:*) words='' ;;
    serve:--device:*) words='auto cpu gpu ' ;;
    serve:--limit:*) words='' ;;
    serve:*:-*) words='--help --listen --workers --queue --timeout --worker-memory --cache --no-token --assets --effects --device --limit' ;;
    serve:*) words='' ;;
    health:--server:*) words='' ;;
    health:--listen:*) words='' ;;
    health:*:-*) words='--help --server --listen' ;;
    health:*) words='' ;;
    describe:--effects:*) words='' ;;
    describe:*:-*) words='--help --effects' ;;
    describe:*) words='effects styles schema project-schema openapi reference man bash ' ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _tarn tarn
