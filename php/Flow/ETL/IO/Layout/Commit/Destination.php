<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\DestinationPathException;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\ETL\IO\Text\Compression;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Store\Store;

/**
 * A loader's path, checked against its partition columns. It tells where each partition goes.
 *
 * @internal
 */
final class Destination
{
    /** The deepest directory that holds all partitions. */
    public readonly string $root;

    public readonly string $uri;

    /** @var list<PartitionLevel> */
    public readonly array $levels;

    /** @var list<string> the directories below the root, as templates */
    private readonly array $directories;

    public readonly string $extension;

    /** @var list<string> */
    private readonly array $placeholders;

    /** The file name up to its extension, as a template. */
    private readonly string $stem;

    /** @param list<Definition> $columns the partition columns */
    public function __construct(
        Path $path,
        private readonly array $columns,
        Store $store,
    ) {
        $this->uri = $path->uri();
        $directories = explode('/', PartitionPath::withSingleSlashes($path->location()));
        $name = array_pop($directories);
        $root = (string) array_shift($directories);

        while ($directories !== [] && $this->isLiteral($root, $directories[0], $store)) {
            $root .= '/' . array_shift($directories);
        }

        $dot = strrpos($name, '.');

        if ($dot === false || $dot === (strlen($name) - 1) || self::placeholdersIn(substr($name, $dot)) !== []) {
            throw DestinationPathException::lacksExtension($this->uri);
        }

        // In "orders.csv.gz", what append() adds goes before both extensions.
        $inner = Compression::ofName($name) === null ? false : strrpos(substr($name, 0, $dot), '.');
        $dot = $inner !== false && $inner > 0 && !str_contains(substr($name, $inner), '}') ? $inner : $dot;

        $this->root = $root;
        $this->directories = $directories;
        $this->stem = substr($name, 0, $dot);
        $this->extension = substr($name, $dot);
        $this->placeholders = self::placeholdersIn(implode('/', [...$directories, $name]));
        $nested = array_filter(
            $columns,
            fn(Definition $column): bool => !in_array($column->name(), $this->placeholders, strict: true),
        );
        $this->levels = array_map(
            static fn(Definition|string $shape): PartitionLevel => new PartitionLevel($shape),
            [...$directories, ...$nested],
        );
        $this->validate();
    }

    /** Stands in for a destination that has no directory to stage in. */
    public static function temporary(Store $store): self
    {
        return new self(Path::from(sys_get_temp_dir() . '/stream.tmp'), [], $store);
    }

    /** Stands for whichever partitions a directory of the last level holds. */
    public function anyTarget(string $directory): Target
    {
        return $this->targetIn($directory, $this->stem);
    }

    /** Whether replace() takes this place for one of its partitions. */
    public function covers(Target $target, bool $withOtherFiles): bool
    {
        $names = explode('/', $target->path(0));
        $file = array_pop($names);
        $any = $this->anyTarget($target->directory);

        foreach (array_reverse($this->levels) as $level) {
            if (!$level->fits((string) array_pop($names))) {
                return false;
            }
        }

        return (
            implode('/', $names) === $this->root
            && ($withOtherFiles && $any->ownsDirectory || $any->ownAmong([$file]) !== [])
        );
    }

    public function endsInColumnDirectory(): bool
    {
        return count($this->levels) > count($this->directories);
    }

    public function hasParts(): bool
    {
        return in_array(PartitionPath::PART, $this->placeholders, strict: true);
    }

    public function isPartitioned(): bool
    {
        return $this->columns !== [];
    }

    /** @param list<mixed> $partition physical values of the partition columns */
    public function target(array $partition): Target
    {
        $texts = [];
        $nested = [];

        foreach ($this->columns as $index => $column) {
            $text = PartitionValue::toText($column, $partition[$index]);
            $texts[$column->name()] = $text;

            if (!in_array($column->name(), $this->placeholders, strict: true)) {
                $nested[] = PartitionPath::directory($column->name(), $text);
            }
        }

        $directories = array_map(static fn(string $name): string => self::render($name, $texts), $this->directories);

        return $this->targetIn(
            implode('/', [$this->root, ...$directories, ...$nested]),
            self::render($this->stem, $texts),
        );
    }

    /** @return list<string> */
    private static function placeholdersIn(string $template): array
    {
        $found = [];
        preg_match_all('~' . PartitionPath::PLACEHOLDER . '~', $template, $found);

        return array_values($found[1]);
    }

    /**
     * Fills in the partition placeholders of one segment, and leaves {part}.
     *
     * @param array<array-key, ?string> $texts
     */
    private static function render(string $template, array $texts): string
    {
        $pieces = (array) preg_split('~' . PartitionPath::PLACEHOLDER . '~', $template);
        $name = (string) $pieces[0];
        $escapes = [];

        foreach (self::placeholdersIn($template) as $index => $column) {
            $after = (string) $pieces[$index + 1];

            if ($column === PartitionPath::PART) {
                $name .= '{' . $column . '}' . $after;

                continue;
            }

            // A value must not pass for the appended sibling of another.
            $value = (string) preg_replace(
                '~(?=' . RunId::SUFFIX . '$)-~',
                '%2D',
                strtr(PartitionPath::encode($texts[$column]), $escapes),
            );
            $name .= ($name === '' ? PartitionPath::leadingPlaceholder($column, $value) : $value) . $after;

            // Readers cut at the last separator, so the next value must not hold one.
            $escapes = array_intersect_key(['-' => '%2D', '.' => '%2E', '_' => '%5F', '~' => '%7E'], [
                substr($after, 0, 1) => true,
            ]);
        }

        return $name;
    }

    /** A directory that exists as written is taken as written, unless it names a partition column. */
    private function isLiteral(string $parent, string $name, Store $store): bool
    {
        $placeholders = self::placeholdersIn($name);

        if ($placeholders === [] && strpbrk($name, '*?') === false) {
            return true;
        }

        return array_intersect($placeholders, $this->names()) === [] && $store->isDirectory("{$parent}/{$name}");
    }

    /** @return list<string> */
    private function names(): array
    {
        return array_map(static fn(Definition $column): string => $column->name(), $this->columns);
    }

    private function targetIn(string $directory, string $stem): Target
    {
        $hasValueInName = array_diff(self::placeholdersIn($this->stem), [PartitionPath::PART]) !== [];

        return new Target(
            $directory,
            $stem,
            $this->extension,
            $this->isPartitioned() && !$hasValueInName,
            $hasValueInName,
        );
    }

    private function validate(): void
    {
        $directories = implode('/', $this->directories);
        $unknown = array_values(array_diff($this->placeholders, $this->names(), [PartitionPath::PART]));

        $failure = match (true) {
            strpbrk($directories . $this->stem . $this->extension, '*?') !== false
                => DestinationPathException::hasGlob($this->uri),
            $this->hasParts() && in_array(PartitionPath::PART, $this->names(), strict: true)
                => DestinationPathException::reservedColumn($this->uri),
            in_array(PartitionPath::PART, self::placeholdersIn($directories), strict: true)
                => DestinationPathException::partInDirectory($this->uri),
            $unknown !== [] => DestinationPathException::unknownPlaceholder($this->uri, $unknown[0], $this->names()),
            default => null,
        };

        if ($failure !== null) {
            throw $failure;
        }
    }
}
