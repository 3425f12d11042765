<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor\Detector;

use Flow\ETL\Adapter\CSV\IO\Detector\DialectDetector;
use Flow\ETL\Adapter\CSV\IO\Detector\Head;
use Flow\ETL\Adapter\CSV\IO\Detector\Preview;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Inputs;
use Flow\Filesystem\Path;

/** The dialects that csv_detect_separator() chooses from. */
final readonly class Options
{
    /** @param list<Option> $options the first wins a tie */
    public function __construct(
        private array $options,
    ) {}

    public static function all(): self
    {
        $options = [];

        foreach (['"', "'"] as $enclosure) {
            foreach (DialectDetector::SEPARATORS as $separator) {
                $options[] = new Option($separator, $enclosure);
            }
        }

        return new self($options);
    }

    /**
     * Null when none of them finds more than one column in the first lines.
     *
     * @internal
     * @param string|Path|resource $stream an open stream is read from its start and put back where it was
     */
    public function bestFor(mixed $stream, int $lines): ?Option
    {
        $bytes = Head::BYTES * max($lines, 1);
        $head = Head::of(self::firstBytes($stream, $bytes), $bytes)->afterByteOrderMark()->afterSeparatorLine();
        $previews = array_map(static fn(Option $option): Preview => Preview::plain(
            $head,
            Dialect::of($option->separator, $option->enclosure, $option->escape),
            new ReadOptions(),
            $lines,
        ), $this->options);
        $index = array_search(DialectDetector::best($previews), $previews, true);

        return $index === false ? null : $this->options[$index];
    }

    /** @param string|Path|resource $stream */
    private static function firstBytes(mixed $stream, int $bytes): string
    {
        if (is_string($stream) || $stream instanceof Path) {
            return Inputs::open(new Endpoint($stream))->read($bytes, 0);
        }

        $position = (int) ftell($stream);
        $text = (string) stream_get_contents($stream, $bytes, 0);
        fseek($stream, $position);

        return $text;
    }
}
