<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;

/** Reads each text with every kind of line break, from a file and from an archive, in large and in tiny blocks. */
abstract class LayoutTestCase extends CSVTestCase
{
    protected function assertReads(array $expected, string $content, ?callable $options = null): void
    {
        foreach ($this->sources($content, $options) as $way => $source) {
            $tiny = data_frame(self::config()->threads(2)->morselRows(1))
                ->read((clone $source)->withCharactersReadInLine(3));

            self::assertSame($expected, self::rows($source), $way);
            self::assertSame(count($expected), self::flow()->read($source)->count(), $way);

            if (count($expected) < 1000) {
                self::assertSame($expected, self::withDatesAsText($tiny->fetch()->toArray()), "{$way}, tiny blocks");
            }
        }
    }

    protected function assertRefused(array $fragments, string $content, ?callable $options = null): void
    {
        foreach ($this->sources($content, $options) as $source) {
            self::assertFails(CorruptedRecordException::class, $fragments, static fn() => self::rows($source));
        }
    }

    /** @return iterable<string, CSVExtractor> */
    private function sources(string $content, ?callable $options): iterable
    {
        foreach (['LF' => "\n", 'CRLF' => "\r\n", 'CR' => "\r"] as $name => $break) {
            $text = str_replace("\n", $break, $content);

            foreach (["{$name}.csv" => $text, "{$name}.csv.gz" => gzencode($text)] as $file => $bytes) {
                $source = from_csv($this->file($file, $bytes));

                yield $file => $options === null ? $source : $options($source);
            }
        }
    }
}
