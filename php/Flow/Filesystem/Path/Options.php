<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

/** What a path carries along for its filesystem. */
final readonly class Options
{
    /** @param array<string, mixed> $options */
    public function __construct(
        private array $options = [],
    ) {}

    public function get(string $option, mixed $default = null): mixed
    {
        return $this->options[$option] ?? $default;
    }

    public function has(string $option): bool
    {
        return array_key_exists($option, $this->options);
    }

    /** @return array<string, mixed> */
    public function toArray(): array
    {
        return $this->options;
    }
}
