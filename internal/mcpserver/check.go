package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
)

const aboutCheck = "Lint a plan, as a file or as text, against the code. It needs no model."

type checkInput struct {
	File string `json:"file,omitempty"`
	Text string `json:"text,omitempty"`
	Spec string `json:"spec,omitempty"`
	Page int    `json:"page,omitempty"`
}

func (s *Server) check(ctx context.Context, in checkInput) (string, error) {
	if (in.File == "") == (in.Text == "") {
		return "", errors.New("give either file or text")
	}
	var options, files []string
	if in.Spec != "" {
		options = []string{"spec=" + in.Spec}
	}
	if in.File != "" {
		files = []string{in.File}
	}
	args, err := s.commandLine("check", options, in.Text, files)
	if err != nil {
		return "", err
	}
	var checked json.RawMessage
	if err := s.read(ctx, &checked, in.Text, args...); err != nil {
		return "", err
	}
	return page(string(checked), in.Page, "check, as before but")
}
