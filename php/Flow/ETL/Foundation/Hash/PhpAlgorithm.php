<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Hash;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** One of PHP's `hash_algos()`, with its settings. */
final class PhpAlgorithm implements Algorithm
{
    /** @param array<string, mixed> $options such as a seed */
    public function __construct(
        public readonly string $algorithm = 'xxh128',
        private readonly bool $binary = false,
        private readonly array $options = [],
    ) {
        if (!in_array(strtolower($algorithm), hash_algos(), true)) {
            throw new InvalidArgumentException(
                "There is no hash algorithm \"{$algorithm}\". PHP's hash_algos() lists them.",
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
            'algorithm' => $this->algorithm,
            ...array_filter(['binary' => $this->binary, 'options' => $this->options !== []]),
        ];
    }

    public function hash(string $value): string
    {
        // The xxh64 of newer PHP versions takes empty options for a bad seed.
        return $this->options === []
            ? hash($this->algorithm, $value, $this->binary)
            : hash($this->algorithm, $value, $this->binary, $this->options);
    }
}
