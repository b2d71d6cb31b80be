require "rule"
