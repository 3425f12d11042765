<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Describe;

/** An object as its class and plain data. */
final class Description
{
    /**
     * @param class-string<Describable> $class
     * @param array<string, mixed> $data
     */
    public function __construct(
        public readonly string $class,
        public readonly array $data = [],
    ) {}
}
