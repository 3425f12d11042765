<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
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
    /** Text in lower case, beyond ASCII too. */
    public function lower(): BuiltinFunction
    {
        return Letters::lower($this);
    }

    /** Text in upper case, beyond ASCII too. */
    public function upper(): BuiltinFunction
    {
        return Letters::upper($this);
    }

    /** Text in which each word starts in upper case and goes on in lower. */
    public function capitalize(): BuiltinFunction
    {
        return Letters::capitalize($this);
    }

    /**
     * Spells text in ASCII, with `?` for a character that has no Latin spelling; beyond ASCII it needs the intl
     * extension.
     */
    public function ascii(): BuiltinFunction
    {
        return Letters::ascii($this);
    }

    /** Folds the case, for comparing without regard to it: `Straße` gives `strasse`. */
    public function stringFold(): BuiltinFunction
    {
        return Letters::fold($this);
    }

    /** Raises the first letter of the first word, or of all, and leaves the others alone. */
    public function stringTitle(ScalarFunction|bool $allWords = false): BuiltinFunction
    {
        return Letters::title($this, $allWords);
    }

    /** Respells text, such as in snake case or camel case. */
    public function stringStyle(ScalarFunction|StringStyles|string $style): BuiltinFunction
    {
        return Letters::style($this, $style);
    }

    /** Brings text to a form of `Normalizer`, by default NFC; beyond ASCII it needs the intl extension. */
    public function stringNormalize(ScalarFunction|int $form = Unicode::NFC): BuiltinFunction
    {
        return Letters::normalize($this, $form);
    }

    /**
     * The ASCII letters and digits of a text, in words joined by the separator; beyond ASCII it needs the intl
     * extension.
     *
     * @param ScalarFunction|array<array-key, mixed>|null $symbolsMap
     */
    public function slug(
        ScalarFunction|string $separator = '-',
        ScalarFunction|string|null $locale = null,
        ScalarFunction|array|null $symbolsMap = null,
    ): BuiltinFunction {
        return Letters::slug($this, $separator, $locale, $symbolsMap);
    }

    /** Counts the code points of text, or the items of a container. */
    public function size(): BuiltinFunction
    {
        return Letters::size($this);
    }

    /** Counts the bytes of a text. */
    public function binaryLength(): BuiltinFunction
    {
        return Letters::binaryLength($this);
    }

    /** Counts the code points of a text. */
    public function codePointLength(): BuiltinFunction
    {
        return Letters::codePointLength($this);
    }

    /** Counts the characters that a reader sees, so a letter with its accents once. */
    public function unicodeLength(): BuiltinFunction
    {
        return Letters::unicodeLength($this);
    }

    /** The terminal columns that the widest line takes. */
    public function stringWidth(): BuiltinFunction
    {
        return Letters::width($this);
    }
}
