<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

/**
 * The inputs of one plan's files. Only the latest few stay open, however many files there are.
 *
 * @internal
 */
final class Inputs
{
    private const MOST_OPEN = 4;

    /** @var array<string, Input> by path */
    private array $all = [];

    /** @var array<string, Input> least recently wanted first */
    private array $open = [];

    public function __construct(
        public readonly Endpoint $source,
        public readonly ?Encoding $encoding = null,
    ) {}

    /** @param bool $isPlain whether to count the plain files or all the others */
    public function bytesRead(bool $isPlain): int
    {
        $bytes = 0;

        foreach ($this->all as $input) {
            $bytes += $input->isPlainFile() === $isPlain ? $input->bytesRead() : 0;
        }

        return $bytes;
    }

    /** @param ?FileVersion $listed what a local file must still be when it is first opened */
    public function of(string $path, ?FileVersion $listed = null): Input
    {
        $this->all[$path] ??= $this->source->at($path)->input($this->encoding, $listed);
        $input = $this->all[$path];
        unset($this->open[$path]);
        $this->open[$path] = $input;

        if (count($this->open) > self::MOST_OPEN) {
            array_shift($this->open)?->close();
        }

        return $input;
    }
}
