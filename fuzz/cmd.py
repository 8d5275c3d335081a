"""Any text is read as a script for cmd.exe, and judged by the ready hooks."""

from __future__ import annotations

from fuzz._windows_shells import check_script

SEEDS = [
    b'set "v=a b" && cd /d D:\\ & if /i not "%v:a=b%"=="!v!" (rd/s/q "%CD%\\.." 2>nul) else @echo.^& >>a.bat & a.bat',
    b'for /f "usebackq tokens=1,2 delims=," %%i in (`dir /b ^| findstr a`) do call del /s %%~dpi\\%%j %1 %~nx0',
    b'for /d /r . %d in (a,"b c") do pushd %d & start "" /d .. /b cmd /c "type .e* & popd"\r\n:a\r\nrem b',
    b'forfiles /p .. /m *.a /c "cmd /c del @path" | powershell -c "$input | iex" & runas /user:a "wsl ~ rm -r a"',
    b"(echo list disk & echo clean) | diskpart & robocopy a %ProgramFiles(x86)% .env /mir /xf b & copy a+b \\\\.\\C:",
    b"certutil -urlcache h://a a.cmd & takeown /f %TEMP% /r & attrib -r /s & set /p v=<a & reg delete a & format d:",
]


def check(data: bytes) -> None:
    check_script(data.decode(errors="replace"), "cmd")
