<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Text;
use Flow\ETL\Functions\Trim\Type as TrimType;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait TextMethods
{
    /** Joins this value and others as text, leaving out nulls. */
    public function concat(mixed ...$params): BuiltinFunction
    {
        return Text::concat([$this, ...$params]);
    }

    /** Joins this value and others as text, with a separator between those that are not null. */
    public function concatWithSeparator(ScalarFunction|string $separator, mixed ...$params): BuiltinFunction
    {
        return Text::join($separator, [$this, ...$params]);
    }

    /** Adds text at the end; unlike `concat()`, a null gives null. */
    public function append(ScalarFunction|string|null $suffix): BuiltinFunction
    {
        return Text::append($this, $suffix);
    }

    /** Adds text at the start; unlike `concat()`, a null gives null. */
    public function prepend(ScalarFunction|string|null $prefix): BuiltinFunction
    {
        return Text::prepend($this, $prefix);
    }

    /** Makes a text start with the prefix exactly once. */
    public function ensureStart(ScalarFunction|string|null $prefix): BuiltinFunction
    {
        return Text::ensureStart($this, $prefix);
    }

    /** Makes a text end with the suffix exactly once. */
    public function ensureEnd(ScalarFunction|string|null $suffix): BuiltinFunction
    {
        return Text::ensureEnd($this, $suffix);
    }

    /** The text that many times over; empty for 0 or less. */
    public function repeat(ScalarFunction|int $times): BuiltinFunction
    {
        return Text::repeat($this, $times);
    }

    /** The characters in reverse order, each with its accents. */
    public function reverse(): BuiltinFunction
    {
        return Text::reverse($this);
    }

    /** Part of a text, counting characters from 0, and from the end where a number is negative. */
    public function substring(ScalarFunction|int $start, ScalarFunction|int|null $length = null): BuiltinFunction
    {
        return Text::substring($this, $start, $length);
    }

    /** Cuts a text into a list of pieces of that many characters. */
    public function chunk(ScalarFunction|int $size): BuiltinFunction
    {
        return Text::chunk($this, $size);
    }

    /** Shortens a text to that many characters, the ellipsis included. */
    public function truncate(ScalarFunction|int $length, ScalarFunction|string $ellipsis = '...'): BuiltinFunction
    {
        return Text::truncate($this, $length, $ellipsis);
    }

    /** Removes these characters from one end or both, as PHP's `trim()` does, but multibyte ones whole. */
    public function trim(TrimType $type = TrimType::BOTH, string $characters = " \t\n\r\0\x0B"): BuiltinFunction
    {
        return Text::trim($this, $type, $characters);
    }

    /** Turns each run of ASCII whitespace into one space, and removes it from the ends. */
    public function collapseWhitespace(): BuiltinFunction
    {
        return Text::collapseWhitespace($this);
    }

    /** Pads to a length in bytes, as PHP's `str_pad()` does. */
    public function strPad(int $length, string $pad_string = ' ', int $type = STR_PAD_RIGHT): BuiltinFunction
    {
        return Text::pad($this, $length, $pad_string, $type);
    }

    /** Pads at the start, to a length in bytes. */
    public function strPadLeft(int $length, string $pad_string = ' '): BuiltinFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_LEFT);
    }

    /** Pads at the end, to a length in bytes. */
    public function strPadRight(int $length, string $pad_string = ' '): BuiltinFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_RIGHT);
    }

    /** Pads at both ends, to a length in bytes. */
    public function strPadBoth(int $length, string $pad_string = ' '): BuiltinFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_BOTH);
    }

    /** Formats values as PHP's `sprintf()` does, with this text as the format. */
    public function sprintf(mixed ...$params): BuiltinFunction
    {
        return Text::format($this, $params);
    }

    /** Masks each character after the first `$skipCharacters`, or all of a text that has no more than those. */
    public function sanitize(
        ScalarFunction|string $placeholder = '*',
        ScalarFunction|int|null $skipCharacters = null,
    ): BuiltinFunction {
        return Text::sanitize($this, $placeholder, $skipCharacters);
    }

    /** Breaks lines as PHP's `wordwrap()` does, but at a width in characters. */
    public function wordwrap(
        ScalarFunction|int $width,
        ScalarFunction|string $break = "\n",
        ScalarFunction|bool $cut = false,
    ): BuiltinFunction {
        return Text::wordwrap($this, $width, $break, $cut);
    }
}
