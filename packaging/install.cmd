@echo off
rem Let this folder's linviz open *.linviz files, for the current user.
set "program=%~dp0linviz.exe"
rem Expanded late, so that an & in the folder's name is not taken for the end of a command.
setlocal EnableDelayedExpansion
reg add HKCU\Software\Classes\.linviz /ve /d linviz.scene /f
reg add HKCU\Software\Classes\linviz.scene\shell\open\command /ve /d "\"!program!\" \"%%1\"" /f
