" Highlighting for npc scripts. Where two items start at one place, the later one wins.

if exists('b:current_syntax')
  finish
endif
let s:cpoptions = &cpoptions
set cpoptions&vim

syntax case match
syntax cluster npcTerm contains=npcAtom,npcVariable,npcOperator,npcStep,npcNumber,
      \npcString,npcQuoted,npcComment,npcBrackets

" A keyword counts only as the first word, and a section word only in its declaration.
syntax region npcClause matchgroup=npcHead start=/\<\%(\u\|_\)\@!\k\+/ matchgroup=NONE
      \ start=/\k\@!\ze\S/ start=/\<\ze[A-Z_]/ matchgroup=npcStop end=/\.\%(\_s\|%\)\@=/ contains=@npcTerm
syntax region npcDeclaration matchgroup=npcKeyword
      \ start=/\v<(action|npc|script|goal|reaction|recipe|inquiry|veto|hide|remember|quantity|test)\ze\_s+%(%(is|as|mod|rem|div|xor)>)@!%(\k|['"]|\\\+)/
      \ matchgroup=npcStop end=/\.\%(\_s\|%\)\@=/ contains=@npcTerm,npcSection

syntax match npcAtom contained /\<\k\+/
syntax match npcVariable contained /\<[[:upper:]_]\k*/
syntax match npcOperator contained /\%(\.\%(\_s\|%\)\)\@![-+*/\\^<>=~:.?@#&$]\+\|[!;|]/
syntax match npcOperator contained /\v<%(is|mod|rem|div|xor|not|dynamic|discontiguous|initialization)>/
syntax match npcStep contained /\v<(do|try|achieve|if|while|wait|sleep|each|either|until|within|finally|claim|seek|find_out)\ze\(/
syntax match npcSection contained /\v%([-+*/=<>,;] ?)@2<!<(needs|causes|costs|takes|keeps|claims|says|when|steps|for|priority|retry|wants|protects|on|from|starts|min|max|floor|ceiling|only|about|lasts|score|cooldown)>\(@!/
syntax match npcNumber contained /\v<%(0'%(\\x\x+\\?|\\\o+\\?|\\.|''|.)|0x\x+|0o\o+|0b[01]+|\d+'\w+|\d+%(_\d+)*%(\.\d+)?%([eE][+-]?\d+|Inf|NaN)?)/

" A full stop ends brackets too, so that one left open does not spoil the rest of the file.
syntax region npcBrackets contained matchgroup=npcBracket start=/[([{]/ end=/[)\]}]/
      \ end=/\ze\.\%(\_s\|%\)/ contains=@npcTerm

syntax match npcEscape contained /\v\\%(x\x+\\?|\o+\\?|u\x{4}|U\x{8}|.)/
syntax match npcPlaceholder contained /{{\|}}\|{[^{}"]\+}/
syntax region npcString contained start=/"/ end=/"/ contains=npcEscape,npcPlaceholder,@Spell
syntax region npcQuoted contained start=/\z(['`]\)/ end=/\z1/ contains=npcEscape

syntax match npcComment /%.*\|\%^#!.*/ contains=@Spell
syntax region npcComment start=+/\*+ end=+\*/+ contains=@Spell

syntax sync minlines=200

highlight default link npcKeyword Keyword
highlight default link npcSection Type
highlight default link npcStep Conditional
highlight default link npcHead Function
highlight default link npcVariable Identifier
highlight default link npcOperator Operator
highlight default link npcNumber Number
highlight default link npcString String
highlight default link npcQuoted String
highlight default link npcEscape SpecialChar
highlight default link npcPlaceholder Special
highlight default link npcComment Comment

let b:current_syntax = 'npc'
let &cpoptions = s:cpoptions
unlet s:cpoptions
