<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Table\Record;

/**
 * The CSV grammar in full. Every faster reader takes only records on which it agrees with this one.
 *
 * LF, CRLF and CR end a record outside quotes. A field is quoted if its first byte, spaces aside, is the
 * enclosure; inside it a doubled enclosure stands for one, and only spaces may follow it. In an unquoted
 * field the enclosure is an ordinary byte. A record that is empty or holds only separators is blank.
 *
 * @internal
 */
final readonly class RecordParser
{
    public const MAX_COLUMNS = 32_768;

    /** All further cells of a record are joined into its last, so that a line of separators cannot fill the memory. */
    public int $maxCells;

    /** @param int $maxColumns a lower limit than the default does not change how records are split */
    public function __construct(
        private Dialect $dialect,
        int $maxColumns,
    ) {
        $this->maxCells = min(max($maxColumns, self::MAX_COLUMNS), PHP_INT_MAX - 1) + 1;
    }

    /**
     * The record that starts at this position, or null when the text ends inside it.
     *
     * @param bool $final whether the text reaches the end of the file; null then means an unclosed quote
     */
    public function parse(string $text, int $position, bool $final): ?Record
    {
        $length = strcspn($text, "\r\n" . $this->dialect->enclosure, $position);

        if (($text[$position + $length] ?? '') === $this->dialect->enclosure) {
            return $this->parseFields($text, $position, $final);
        }

        $end = self::afterLineBreak($text, $position + $length, $final);

        if ($end === null) {
            return null;
        }

        $separator = $this->dialect->separator;
        $isPadded = $this->dialect->isPadded;
        $isBlank = strspn($text, $isPadded ? "{$separator} " : $separator, $position, $length) === $length;

        $cells = $isBlank ? [] : explode($separator, substr($text, $position, $length), $this->maxCells);

        if (count($cells) === $this->maxCells) {
            $cells[] = trim((string) array_pop($cells), $separator);
        }

        return new Record(
            $isPadded ? array_map(static fn(string $cell): string => trim($cell, ' '), $cells) : $cells,
            $end,
        );
    }

    /** The position after the line break at this position, or null when more text could change it. */
    public static function afterLineBreak(string $text, int $position, bool $final): ?int
    {
        return match (substr($text, $position, 2)) {
            '', "\r" => $final ? strlen($text) : null,
            "\r\n" => $position + 2,
            default => $position + 1,
        };
    }

    private function parseFields(string $text, int $position, bool $final): ?Record
    {
        $separator = $this->dialect->separator;
        $enclosure = $this->dialect->enclosure;
        $padding = $this->dialect->allowsPadding() ? ' ' : '';
        $fieldEnds = "\r\n" . $separator;
        $cells = [];
        $quoted = [];
        $malformed = null;

        do {
            $open = $position + strspn($text, $padding, $position);
            $cell = '';

            if (($text[$open] ?? '') === $enclosure) {
                $close = $this->closingQuote($text, $open + 1);

                if ($close === null) {
                    return null;
                }

                $cell = $this->unquote(substr($text, $open + 1, $close - $open - 1));
                $quoted[min(count($cells), $this->maxCells)] = true;
                $position = $close + 1 + strspn($text, $padding, $close + 1);
                $malformed ??= strcspn($text, $fieldEnds, $position, 1) === 0 ? null : count($cells);
            }

            $length = strcspn($text, $fieldEnds, $position);
            $bare = substr($text, $position, $length);
            $cell .= $this->dialect->isPadded ? trim($bare, ' ') : $bare;

            if (count($cells) < $this->maxCells) {
                $cells[] = $cell;
            } else {
                $cells[$this->maxCells - 1] .= $cell;
            }

            $position += $length + 1;
        } while (($text[$position - 1] ?? '') === $separator);

        $end = self::afterLineBreak($text, $position - 1, $final);

        return $end === null ? null : new Record($cells, $end, $malformed, $quoted);
    }

    private function closingQuote(string $text, int $position): ?int
    {
        $enclosure = $this->dialect->enclosure;
        $stops = $enclosure . ($this->dialect->escape ?? '');
        $size = strlen($text);

        while ($position < $size) {
            $position += strcspn($text, $stops, $position);

            if (($text[$position] ?? '') === $enclosure && ($text[$position + 1] ?? '') !== $enclosure) {
                return $position;
            }

            $position += 2;
        }

        return null;
    }

    private function unquote(string $content): string
    {
        $enclosure = $this->dialect->enclosure;
        $escape = $this->dialect->escape;

        if ($escape === null) {
            return str_replace($enclosure . $enclosure, $enclosure, $content);
        }

        // As in str_getcsv(), an escape stays in the value together with the byte that it protects.
        return strtr($content, [
            $escape . $escape => $escape . $escape,
            $escape . $enclosure => $escape . $enclosure,
            $enclosure . $enclosure => $enclosure,
        ]);
    }
}
