<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;

/** @internal Searches a file's raw text for spellings of numbers. It is far quicker than parsing, but only a no is sure. */
final class TextSearch
{
    private const BLOCK_BYTES = 256 << 10;

    /** Longer than anything that is searched for. */
    private const OVERLAP_BYTES = 16;

    /** A run that wants only the first rows must not wait long for a search of all the others. */
    private const MOST_BYTES = 1 << 30;

    /** Looks at the first block. Between commas, a decimal comma stands in quotes. */
    public static function mayStartWithDecimalCommas(CSVFile $file): bool
    {
        $text = $file->input->read(self::BLOCK_BYTES, $file->dataOffset);
        $quote = preg_quote($file->dialect->enclosure, '/');
        $comma = $file->dialect->separator === ',' ? "/{$quote}[ \\d.+-]++,\\d++ *{$quote}/" : '/\d,\d/';

        return preg_match($comma, $text) !== 0 || preg_match('/\.\d{3}\.\d{3}/', $text) !== 0;
    }

    /** Whether any cell may look like 1.200 or 3,5. The fraction of a time, as in 10:30:15.200, does not. */
    public static function mayHaveDoubtfulMark(CSVFile $file): bool
    {
        if (!$file->input->isPlainFile() || $file->size > self::MOST_BYTES) {
            return true;
        }

        $point = $file->dialect->separator === ':' ? '/\.\d{3}(?!\d)/' : '/\.(?<!:\d\d\.)\d{3}(?!\d)/';

        for ($offset = $file->dataOffset; $offset < $file->size; $offset += self::BLOCK_BYTES) {
            $text = $file->input->read(self::BLOCK_BYTES + self::OVERLAP_BYTES, $offset);

            if (preg_match($point, $text) !== 0 || preg_match('/,(?<=\d,)\d/', $text) !== 0) {
                return true;
            }
        }

        return false;
    }
}
