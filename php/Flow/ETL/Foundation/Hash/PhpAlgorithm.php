<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Hash;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** One of PHP's `hash_algos()`, with its settings. */
final class PhpAlgorithm
{
    /** @param array<string, mixed> $options such as a seed */
    public function __construct(
        public readonly string $name = 'xxh128',
        private readonly bool $binary = false,
        private readonly array $options = [],
    ) {
        if (!in_array(strtolower($name), hash_algos(), true)) {
            throw new InvalidArgumentException(
                "There is no hash algorithm \"{$name}\". PHP's hash_algos() lists them.",
            );
        }
    }

    /**
     * @internal
     * @return array<string, mixed> the name, and the settings that are not the default
     */
    public function describe(): array
    {
        // A secret among the options must not reach a plan or a message.
        return [
            'algorithm' => $this->name,
            ...array_filter(['binary' => $this->binary, 'options' => $this->options !== []]),
        ];
    }

    public function hash(string $value): string
    {
        // The xxh64 of newer PHP versions takes empty options for a bad seed.
        return $this->options === []
            ? hash($this->name, $value, $this->binary)
            : hash($this->name, $value, $this->binary, $this->options);
    }
}
