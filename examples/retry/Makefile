.PHONY: test vet migrate

test:
	go test ./...

vet:
	go vet ./...

migrate:
	psql "$$DATABASE_URL" -v ON_ERROR_STOP=1 -f migrations/$(FILE)
