<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Formula;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;

/**
 * Reads a file's first records in each likely dialect, and keeps the one that makes the most regular table.
 *
 * @internal
 */
final class DialectDetector
{
    /**
     * In order of preference on a tie: commas are common inside the cells of tab and semicolon files.
     * Spaces, dashes and colons are left out because ordinary values are full of them.
     */
    public const SEPARATORS = ["\t", ';', ',', '|'];

    public static function detect(Head $head, ReadOptions $options): Preview
    {
        $given = $options->separator ?? $head->announcedSeparator;

        if ($given !== null) {
            return self::preview($head, $given, $options);
        }

        $firstLine = substr($head->text, $head->start, strcspn($head->text, "\r\n", $head->start));
        $previews = [];

        // A separator that the first line lacks cannot beat a regular table, and so is seldom tried.
        foreach ([$firstLine, $head->text] as $text) {
            foreach (self::SEPARATORS as $separator) {
                if (str_contains($text, $separator)) {
                    $previews[$separator] ??= self::preview($head, $separator, $options);
                }
            }

            $best = self::best(array_values($previews));

            if ($best !== null && self::isRegular($best) && !str_contains($firstLine, '"')) {
                break;
            }
        }

        $best ??= $previews[','] ?? self::preview($head, ',', $options);

        // A spreadsheet that separates with semicolons writes none for one column, and leaves its commas bare.
        return $options->header && $best->isColumnOfDecimalCommas($options->nullValues)
            ? self::preview($head, ';', $options)
            : $best;
    }

    /**
     * Null when no dialect finds more than one column.
     *
     * @param list<Preview> $previews
     */
    public static function best(array $previews): ?Preview
    {
        $best = null;

        foreach ($previews as $preview) {
            if ($preview->width() > 1 && ($best === null || self::rank($preview) > self::rank($best))) {
                $best = $preview;
            }
        }

        return $best;
    }

    /** @return list<bool|int|float> */
    private static function rank(Preview $preview): array
    {
        $isRegular = self::isRegular($preview);

        return [
            $isRegular,
            $isRegular || !$preview->lines[0]->holdsValues(),
            $preview->agreeing(),
            $preview->agreement(),
            -$preview->start,
            !$preview->cutsQuotes(),
            !$preview->cutsDecimals(),
            $preview->width(),
        ];
    }

    private static function isRegular(Preview $preview): bool
    {
        return !$preview->hasTitles && $preview->agreement() >= 1.0;
    }

    /** Apostrophes are ordinary text, unless the first record is quoted with them or the table needs them. */
    private static function preview(Head $head, string $separator, ReadOptions $options): Preview
    {
        $usual = Preview::of($head, Dialect::of($separator, $options->enclosure ?? '"', $options->escape), $options);

        if ($options->enclosure !== null || $separator === "'" || !str_contains($head->text, "'")) {
            return $usual;
        }

        $first = $usual->lines[0]->record->cells[0] ?? "'";
        // Nor does the apostrophe that disarms a formula open a quote.
        $startsQuoted = str_starts_with($first, "'") && Formula::restore($first) === $first;

        if (!$startsQuoted && $usual->agreement() >= 1.0) {
            return $usual;
        }

        $single = Preview::of($head, Dialect::of($separator, "'", $options->escape), $options);

        if ($single->agreement() < 1.0 || count($single->lines) < min(count($usual->lines), 2)) {
            return $usual;
        }

        return $usual->agreement() < 1.0 || ($head->text[$single->start] ?? '') === "'" ? $single : $usual;
    }
}
