# Installed by hookonce, which replaces this file.
name: hookonce
description: Starts the hooks that are listed in hookonce.json.
