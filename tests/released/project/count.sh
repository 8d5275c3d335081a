#!/bin/sh
echo fired >> fired
