" Starts `npc lsp` in Vim, through the ALE plugin. g:npc_command names the program.

call ale#linter#Define('npc', {
      \ 'name': 'npc',
      \ 'lsp': 'stdio',
      \ 'executable': {_ -> get(g:, 'npc_command', 'npc')},
      \ 'command': '%e lsp',
      \ 'project_root': {_ -> getcwd()},
      \ })
