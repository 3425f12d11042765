<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Letters;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\String\Unicode;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait LetterMethods
{
    public function lower(): RowFunction
    {
        return Letters::lower($this);
    }

    public function upper(): RowFunction
    {
        return Letters::upper($this);
    }

    public function capitalize(): RowFunction
    {
        return Letters::capitalize($this);
    }

    /** Text beyond ASCII needs the intl extension. */
    public function ascii(): RowFunction
    {
        return Letters::ascii($this);
    }

    public function stringFold(): RowFunction
    {
        return Letters::fold($this);
    }

    public function stringTitle(ScalarFunction|bool $allWords = false): RowFunction
    {
        return Letters::title($this, $allWords);
    }

    public function stringStyle(ScalarFunction|StringStyles|string $style): RowFunction
    {
        return Letters::style($this, $style);
    }

    /** Text beyond ASCII needs the intl extension. */
    public function stringNormalize(ScalarFunction|int $form = Unicode::NFC): RowFunction
    {
        return Letters::normalize($this, $form);
    }

    /**
     * Text beyond ASCII needs the intl extension.
     *
     * @param ScalarFunction|array<array-key, mixed>|null $symbolsMap
     */
    public function slug(
        ScalarFunction|string $separator = '-',
        ScalarFunction|string|null $locale = null,
        ScalarFunction|array|null $symbolsMap = null,
    ): RowFunction {
        return Letters::slug($this, $separator, $locale, $symbolsMap);
    }

    /** The code points of text, or the items of a container. */
    public function size(): RowFunction
    {
        return Letters::size($this);
    }

    public function binaryLength(): RowFunction
    {
        return Letters::binaryLength($this);
    }

    public function codePointLength(): RowFunction
    {
        return Letters::codePointLength($this);
    }

    /** A letter with its accents counts once. */
    public function unicodeLength(): RowFunction
    {
        return Letters::unicodeLength($this);
    }

    public function stringWidth(): RowFunction
    {
        return Letters::width($this);
    }
}
