<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor\Detector;

/** A dialect that csv_detect_separator() tries or finds. */
final readonly class Option
{
    public function __construct(
        public string $separator,
        public string $enclosure,
        public string $escape = '',
    ) {}
}
