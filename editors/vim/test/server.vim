" Checks that the editor starts the server and shows its diagnostics. $NPC is the program, and
" Vim needs ALE at $ALE: vim -Nu NONE -es -S editors/vim/test/server.vim

let &runtimepath = expand('<sfile>:p:h:h') . ',' . &runtimepath
let g:npc_command = $NPC
set encoding=utf-8 noswapfile
filetype plugin on
if !has('nvim')
  let &runtimepath .= ',' . $ALE
  runtime plugin/ale.vim
endif

let s:script = tempname() . '.npc'
call writefile(['locked(chest).', 'café :- lockd(chest).'], s:script)
execute 'edit' fnameescape(s:script)

" Each diagnostic as its line and its byte in that line, from 1.
function! s:Places() abort
  if has('nvim')
    return map(luaeval('vim.diagnostic.get(0)'), {_, it -> [it.lnum + 1, it.col + 1]})
  endif
  return map(copy(ale#engine#GetLoclist(bufnr())), {_, it -> [it.lnum]})
endfunction

for s:round in range(300)
  if empty(s:Places())
    sleep 100m
  endif
endfor
call assert_equal(has('nvim') ? [[2, 10]] : [[2]], s:Places())

call writefile(v:errors, '/dev/stderr', 'a')
execute empty(v:errors) ? 'quitall!' : 'cquit!'
