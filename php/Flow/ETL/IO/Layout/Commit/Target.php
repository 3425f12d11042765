<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Path\PartitionPath;

/**
 * Where one partition lives: a directory of its own, or a file name with its parts and appended siblings.
 *
 * @internal
 */
final class Target
{
    private const PART = '{' . PartitionPath::PART . '}';

    /**
     * @param string $stem the file name up to its extension, with {part} still in it. If it still has a column's
     *     placeholder, this target stands for all partitions in the directory
     * @param bool $hasValueInName whether a partition value is part of the file name
     */
    public function __construct(
        public readonly string $directory,
        private readonly string $stem,
        private readonly string $extension,
        public readonly bool $ownsDirectory,
        public readonly bool $hasValueInName,
    ) {}

    public function in(string $directory): self
    {
        return new self($directory, $this->stem, $this->extension, $this->ownsDirectory, $this->hasValueInName);
    }

    /** Equal for the files of one partition. */
    public function key(): string
    {
        return "{$this->directory}/{$this->stem}{$this->extension}";
    }

    /** The same for all spellings of a file name. */
    public function normalize(string $name): string
    {
        return $this->hasValueInName ? PartitionPath::normalize($name) : $name;
    }

    /**
     * @param list<string> $names the contents of the directory
     *
     * @return list<string> those that some run could have written for this target
     */
    public function ownAmong(array $names): array
    {
        $stem = PartitionPath::regex($this->normalize($this->stem));
        $regex = sprintf('~^%s(?:%s)?%s$~sD', $stem, RunId::SUFFIX, preg_quote($this->extension, '~'));

        return array_values(array_filter(
            $names,
            fn(string $name): bool => preg_match($regex, $this->normalize($name)) === 1,
        ));
    }

    /** @param ?string $run makes the name one that no other run uses */
    public function path(int $part, ?string $run = null): string
    {
        $stem = str_replace(self::PART, sprintf('%05d', $part), $this->stem);

        return "{$this->directory}/{$stem}" . ($run === null ? '' : "-{$run}") . $this->extension;
    }

    /** What all of this target's file names start with, once normalized. */
    public function prefix(): string
    {
        return $this->normalize(explode('{', $this->stem)[0]);
    }
}
