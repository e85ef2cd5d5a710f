// This file keeps Go's tools out of node_modules, where some packages ship Go code.
module deliberate/integrations/pi
