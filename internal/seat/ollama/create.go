package ollama

import (
	"context"
	"encoding/json"
	"io"
)

// A Recipe tells the server how to make a model from files that it holds.
type Recipe struct {
	// Files maps the name of each file to the digest that it was uploaded as.
	Files map[string]string `json:"files"`
	// Quantize names the precision to reduce the weights to, if any.
	Quantize string `json:"quantize,omitempty"`
	// Template lays a conversation out as the model was trained to read it.
	Template string `json:"template,omitempty"`
	// Parameters are the defaults for sampling.
	Parameters map[string]any `json:"parameters,omitempty"`
}

// Upload hands the server a file for a [Recipe]. The server checks content
// against digest, which is "sha256:" and that sum in hexadecimal.
func (m *Model) Upload(ctx context.Context, digest string, content io.Reader) error {
	body, err := m.send(ctx, "/api/blobs/"+digest, content)
	if err != nil {
		return err
	}
	return body.Close()
}

// Create has the server make the model, converting its weights as needed. It
// reports the bytes done and their total, both zero where the server gives none.
func (m *Model) Create(ctx context.Context, recipe Recipe, progress func(done, total int64)) error {
	request := struct {
		Model string `json:"model"`
		Recipe
	}{m.id, recipe}
	return m.post(ctx, "/api/create", request, func(line []byte) (bool, error) {
		var step struct {
			Status           string
			Completed, Total int64
		}
		err := json.Unmarshal(line, &step)
		progress(step.Completed, step.Total)
		return step.Status == "success", err
	})
}
