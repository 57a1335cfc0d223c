" Indentation for npc scripts. It asks the highlighting what is code and what is a section word.

if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=NpcIndent(v:lnum)
setlocal indentkeys=!^F,o,O,0),0],0},0;,0=->
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

if exists('*NpcIndent')
  finish
endif

function! s:Group(line, column) abort
  return synIDattr(synID(a:line, a:column, 1), 'name')
endfunction

function! s:FirstGroup(line) abort
  return s:Group(a:line, match(getline(a:line), '\S') + 1)
endfunction

" The line without its comment.
function! s:Code(line) abort
  let l:text = getline(a:line)
  let l:end = len(l:text)
  while l:end > 0 && (l:text[l:end - 1] =~# '\s' || s:Group(a:line, l:end) ==# 'npcComment')
    let l:end -= 1
  endwhile
  return strpart(l:text, 0, l:end)
endfunction

" The nearest line above that has code and is of the same sentence, or 0.
function! s:Above(line) abort
  let l:line = prevnonblank(a:line - 1)
  while l:line > 0 && s:Code(l:line) ==# ''
    let l:line = prevnonblank(l:line - 1)
  endwhile
  return l:line > 0 && s:Group(l:line, len(s:Code(l:line))) !=# 'npcStop' ? l:line : 0
endfunction

" The screen column at which text starts after the match of a pattern.
function! s:After(line, pattern) abort
  return strdisplaywidth(matchstr(getline(a:line), a:pattern))
endfunction

function! s:InBrackets(line, opening, column) abort
  let l:text = getline(a:line)
  let l:is_last = len(s:Code(a:opening)) == a:column
  if l:text =~# '^\s*\%([)\]}]\|;\|\*\?->\)'
    return l:is_last ? indent(a:opening) : virtcol([a:opening, a:column]) - 1
  endif
  return l:is_last ? indent(a:opening) + shiftwidth() : s:After(a:opening, '^.*\%' . a:column . 'c.\s*')
endfunction

function! NpcIndent(line) abort
  let l:sentence = []
  let l:above = s:Above(a:line)
  while l:above > 0 && len(l:sentence) < 200
    call add(l:sentence, l:above)
    let l:above = s:Above(l:above)
  endwhile
  if empty(l:sentence)
    return s:Group(a:line, 1) ==# 'npcComment' && getline(a:line) !~# '^\s*\%(%\|/\*\)' ? -1 : 0
  endif

  call cursor(a:line, 1)
  let l:skip = 'synIDattr(synID(line("."), col("."), 1), "name") !=# "npcBracket"'
  let [l:opening, l:column] = searchpairpos('[([{]', '', '[)\]}]', 'bnW', l:skip, l:sentence[-1])
  if l:opening > 0
    return s:InBrackets(a:line, l:opening, l:column)
  endif

  " The rest of a section lines up with its first term.
  if s:FirstGroup(a:line) !=# 'npcSection' && s:Code(l:sentence[0]) =~# '[,;]$'
    for l:above in l:sentence
      if s:FirstGroup(l:above) ==# 'npcSection'
        let l:is_alone = s:Code(l:above) =~# '^\s*\k\+$'
        return l:is_alone ? indent(l:above) + shiftwidth() : s:After(l:above, '^\s*\k\+\s*')
      endif
    endfor
  elseif s:FirstGroup(l:sentence[0]) ==# 'npcSection' && s:Code(l:sentence[0]) =~# '^\s*\k\+$'
    return indent(l:sentence[0]) + shiftwidth()
  endif
  return indent(l:sentence[-1]) + shiftwidth()
endfunction
