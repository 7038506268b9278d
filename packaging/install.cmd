@echo off
rem Let this folder's linviz open *.linviz files, for the current user.
reg add HKCU\Software\Classes\.linviz /ve /d linviz.scene /f
reg add HKCU\Software\Classes\linviz.scene\shell\open\command /ve /d "\"%~dp0linviz.exe\" \"%%1\"" /f
