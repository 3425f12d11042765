<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Extractor\ReadOptions;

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
        $findTitles = $options->header && $options->skipRows === null;
        $given = $options->separator ?? $head->announcedSeparator;
        $previews = [];

        foreach ($given === null ? self::SEPARATORS : [$given] as $separator) {
            if ($given !== null || str_contains($head->text, $separator)) {
                $previews[] = self::preview($head, $separator, $options, $findTitles);
            }
        }

        $best = self::best($previews) ?? self::preview($head, $given ?? ',', $options, $findTitles);

        // A spreadsheet that separates with semicolons writes none for one column, and leaves its commas bare.
        return $given === null && $options->header && $best->isColumnOfDecimalCommas($options->nullValues)
            ? self::preview($head, ';', $options, $findTitles)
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

    /** @return array{float, bool, bool, int} */
    private static function rank(Preview $preview): array
    {
        return [$preview->agreement(), !$preview->hasTitles, !$preview->cutsDecimals(), $preview->width()];
    }

    /** Apostrophes are ordinary text, unless the first record is quoted with them or the table needs them. */
    private static function preview(Head $head, string $separator, ReadOptions $options, bool $findTitles): Preview
    {
        $usual = Preview::of(
            $head,
            Dialect::of($separator, $options->enclosure ?? '"', $options->escape),
            $findTitles,
            $options->maxColumns,
        );

        if ($options->enclosure !== null || $separator === "'" || !str_contains($head->text, "'")) {
            return $usual;
        }

        $single = Preview::of($head, Dialect::of($separator, "'", $options->escape), $findTitles, $options->maxColumns);

        if ($single->agreement() < 1.0 || count($single->records) < min(count($usual->records), 2)) {
            return $usual;
        }

        return $usual->agreement() < 1.0 || ($head->text[$single->start] ?? '') === "'" ? $single : $usual;
    }
}
