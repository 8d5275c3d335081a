module hookonce

go 1.24
