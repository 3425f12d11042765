<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\IO\Partition\PartitionPath;

/**
 * Where one partition lives: a directory of its own, or a file name with its parts and appended siblings.
 *
 * @internal
 */
final class Target
{
    private const PART = '{' . PartitionPath::PART . '}';

    /** @param string $stem the file name up to its extension, with {part} still in it */
    public function __construct(
        public readonly string $directory,
        private readonly string $stem,
        private readonly string $extension,
        public readonly bool $ownsDirectory,
    ) {}

    /** Equal for the files of one partition. */
    public function key(): string
    {
        return "{$this->directory}/{$this->stem}{$this->extension}";
    }

    /**
     * @param list<string> $names the contents of the directory
     *
     * @return list<string> those that some run could have written for this target
     */
    public function ownAmong(array $names): array
    {
        $stem = str_replace(preg_quote(self::PART, '~'), '\d{5,9}', preg_quote($this->stem, '~'));
        $regex = sprintf('~^%s(?:%s)?%s$~D', $stem, PartitionPath::RUN_SUFFIX, preg_quote($this->extension, '~'));

        return array_values(array_filter($names, static fn(string $name): bool => preg_match($regex, $name) === 1));
    }

    /** @param ?string $run makes the name one that no other run uses */
    public function path(int $part, ?string $run = null): string
    {
        $stem = str_replace(self::PART, sprintf('%05d', $part), $this->stem);

        return "{$this->directory}/{$stem}" . ($run === null ? '' : "-{$run}") . $this->extension;
    }

    /** What all of this target's file names start with. */
    public function prefix(): string
    {
        return explode(self::PART, $this->stem)[0];
    }
}
