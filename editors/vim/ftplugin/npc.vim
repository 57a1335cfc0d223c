" Comments and indentation widths for npc scripts.

if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=s1:/*,mb:*,ex:*/,:% commentstring=%\ %s
setlocal formatoptions-=t formatoptions+=croql
setlocal expandtab shiftwidth=4 softtabstop=4 suffixesadd=.npc

let b:undo_ftplugin = 'setlocal com< cms< fo< et< sw< sts< sua<'
