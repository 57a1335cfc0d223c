" Checks the file type, highlighting and indentation:
" vim -Nu NONE -es -S editors/vim/test/buffer.vim

let s:here = expand('<sfile>:p:h')
let &runtimepath = fnamemodify(s:here, ':h') . ',' . &runtimepath
set encoding=utf-8 noswapfile
filetype plugin indent on
syntax on
execute 'edit' fnameescape(s:here . '/sample.npc')
call assert_equal('npc', &filetype)

for [s:pattern, s:group] in items({
      \ 'action(x': 'npcHead', 'goal -1': 'npcHead', 'action move': 'npcKeyword',
      \ 'npc jim': 'npcKeyword', 'needs': 'npcSection', 'says': 'npcSection',
      \ 'on(From': 'npcAtom', '== \zson': 'npcAtom', 'while': 'npcStep', 'Who': 'npcVariable',
      \ '{Who}': 'npcPlaceholder', 'hall': 'npcQuoted', 'in a comment': 'npcComment',
      \ "0'\\zs(": 'npcNumber', '=\.\zs\.': 'npcOperator', '1\zs\.5': 'npcNumber', 'size': 'npcHead',
      \ })
  call cursor(1, 1)
  let [s:line, s:column] = searchpos('\C' . s:pattern)
  call assert_equal(s:group, synIDattr(synID(s:line, s:column, 1), 'name'), s:pattern)
endfor

let s:original = getline(1, '$')
silent %left
silent normal! gg=G
call assert_equal(s:original, getline(1, '$'), 'reindented')

silent %delete
execute "normal! iaction wave(Who)\rneeds awake(Who),\rfree(Who),\rnear(Who)\rcauses waved.\rawake(jim)."
let s:typed = ['action wave(Who)', '    needs awake(Who),', '          free(Who),', '          near(Who)']
call assert_equal(s:typed + ['    causes waved.', 'awake(jim).'], getline(1, '$'), 'typed')

call writefile(v:errors, '/dev/stderr', 'a')
execute empty(v:errors) ? 'quitall!' : 'cquit!'
