<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Text;
use Flow\ETL\Functions\Trim\Type as TrimType;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait TextMethods
{
    /** Nulls are left out. */
    public function concat(mixed ...$params): RowFunction
    {
        return Text::concat([$this, ...$params]);
    }

    public function concatWithSeparator(ScalarFunction|string $separator, mixed ...$params): RowFunction
    {
        return Text::join($separator, [$this, ...$params]);
    }

    public function append(ScalarFunction|string|null $suffix): RowFunction
    {
        return Text::append($this, $suffix);
    }

    public function prepend(ScalarFunction|string|null $prefix): RowFunction
    {
        return Text::prepend($this, $prefix);
    }

    public function ensureStart(ScalarFunction|string|null $prefix): RowFunction
    {
        return Text::ensureStart($this, $prefix);
    }

    public function ensureEnd(ScalarFunction|string|null $suffix): RowFunction
    {
        return Text::ensureEnd($this, $suffix);
    }

    public function repeat(ScalarFunction|int $times): RowFunction
    {
        return Text::repeat($this, $times);
    }

    public function reverse(): RowFunction
    {
        return Text::reverse($this);
    }

    /** Counts characters from 0, and from the end where a number is negative. */
    public function substring(ScalarFunction|int $start, ScalarFunction|int|null $length = null): RowFunction
    {
        return Text::substring($this, $start, $length);
    }

    public function chunk(ScalarFunction|int $size): RowFunction
    {
        return Text::chunk($this, $size);
    }

    public function truncate(ScalarFunction|int $length, ScalarFunction|string $ellipsis = '...'): RowFunction
    {
        return Text::truncate($this, $length, $ellipsis);
    }

    public function trim(TrimType $type = TrimType::BOTH, string $characters = " \t\n\r\0\x0B"): RowFunction
    {
        return Text::trim($this, $type, $characters);
    }

    public function collapseWhitespace(): RowFunction
    {
        return Text::collapseWhitespace($this);
    }

    /** The length is in bytes. */
    public function strPad(int $length, string $pad_string = ' ', int $type = STR_PAD_RIGHT): RowFunction
    {
        return Text::pad($this, $length, $pad_string, $type);
    }

    public function strPadLeft(int $length, string $pad_string = ' '): RowFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_LEFT);
    }

    public function strPadRight(int $length, string $pad_string = ' '): RowFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_RIGHT);
    }

    public function strPadBoth(int $length, string $pad_string = ' '): RowFunction
    {
        return Text::pad($this, $length, $pad_string, STR_PAD_BOTH);
    }

    /** This value is the format. */
    public function sprintf(mixed ...$params): RowFunction
    {
        return Text::format($this, $params);
    }

    public function sanitize(
        ScalarFunction|string $placeholder = '*',
        ScalarFunction|int|null $skipCharacters = null,
    ): RowFunction {
        return Text::sanitize($this, $placeholder, $skipCharacters);
    }

    public function wordwrap(
        ScalarFunction|int $width,
        ScalarFunction|string $break = "\n",
        ScalarFunction|bool $cut = false,
    ): RowFunction {
        return Text::wordwrap($this, $width, $break, $cut);
    }
}
