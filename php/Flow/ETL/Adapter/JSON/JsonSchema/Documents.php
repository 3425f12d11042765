<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Stores;
use JsonException;

/**
 * Loads schema documents, each once, and follows `$ref` within and between them.
 *
 * @internal
 */
final class Documents
{
    /** The keywords under which a schema may give itself a name. */
    private const ONE_SCHEMA = ['items', 'additionalProperties', 'then', 'else'];
    private const MANY_SCHEMAS = ['$defs', 'definitions', 'properties', 'patternProperties', 'allOf', 'anyOf', 'oneOf'];

    /** @var array<string, Node> by address, by `$id`, and by either with an anchor */
    private array $known = [];

    public function __construct(
        private readonly Filesystem $filesystem,
        private readonly Web $web,
    ) {}

    /** @param string|array<array-key, mixed>|Path $schema JSON text, a decoded document or a path */
    public function open(string|array|Path $schema): Node
    {
        $here = rtrim(Uri::of(Path::from('.')), '/') . '/';

        if (is_array($schema)) {
            return $this->add(self::encoded($schema), $here);
        }

        return is_string($schema) && preg_match('/^(?:\xEF\xBB\xBF)?\s*\{/', $schema) === 1
            ? $this->add($schema, $here)
            : $this->load(Uri::of(Path::from($schema)));
    }

    public function target(Node $from): Node
    {
        $reference = $from->text('$ref') ?? throw $from->fault('"$ref" must be a string');
        [$address, $fragment] = Uri::split(Uri::resolve($from->base, $reference));
        $resource = $this->known[$address] ?? $this->referenced($from, $reference, $address);
        $target =
            $fragment === '' || $fragment[0] === '/'
                ? $resource->at($fragment)
                : $this->known["{$resource->base}#{$fragment}"] ?? null;

        return $target ?? throw $from->fault(
            "the reference \"{$reference}\" leads nowhere. Correct it, or add that schema",
        );
    }

    private function referenced(Node $from, string $reference, string $address): Node
    {
        $scheme = Uri::scheme($from->document);
        $beside = Uri::split(Uri::resolve($from->document, $reference))[0];

        // Copies of published schemas keep their `$id`, and still mean the files beside them.
        if (!Uri::isWeb($beside) && Uri::scheme($beside) === $scheme && $this->exists(Uri::path($beside))) {
            $address = $beside;
        }

        // Or else a fetched document could read local files, and any document could open a stream wrapper.
        if (!Uri::isWeb($address) && Uri::scheme($address) !== $scheme) {
            throw $from->fault(
                "a reference may not lead from {$scheme} to \"{$address}\". Put that schema beside this one",
            );
        }

        try {
            return $this->known[$address] ?? $this->load($address);
        } catch (FilesystemException $cause) {
            throw $from->fault(
                "the reference \"{$reference}\" cannot be followed. " . rtrim($cause->getMessage(), '.'),
                $cause,
            );
        }
    }

    private function exists(Path $path): bool
    {
        [$store, $located] = Stores::locate($this->filesystem, $path);

        return $store->exists($located->location());
    }

    private function read(Path $path): string
    {
        [$store, $located] = Stores::locate($this->filesystem, $path);

        return $store->open($located->location())->content();
    }

    private function load(string $address): Node
    {
        return $this->add(
            Uri::isWeb($address) ? $this->web->get($address) : $this->read(Uri::path($address)),
            $address,
        );
    }

    private function add(string $json, string $address): Node
    {
        try {
            $root = Node::root(
                json_decode((string) preg_replace('/^\xEF\xBB\xBF/', '', $json), true, flags: JSON_THROW_ON_ERROR),
                $address,
            );
        } catch (JsonException $cause) {
            throw Node::root([], $address)->fault("it is not valid JSON ({$cause->getMessage()})", $cause);
        }

        $this->known[$address] = $root;
        $this->index($root);

        return $root;
    }

    private function index(Node $node): void
    {
        $this->known[$node->base] ??= $node;
        // Before draft 2019-09, an anchor was an `$id` of only a fragment.
        $anchor = $node->text('$anchor') ?? Uri::split($node->text('$id') ?? '')[1];

        if ($anchor !== '') {
            $this->known["{$node->base}#{$anchor}"] ??= $node;
        }

        $inner = [
            array_filter(array_map($node->child(...), self::ONE_SCHEMA)),
            ...array_map($node->children(...), self::MANY_SCHEMAS),
        ];

        foreach ($inner as $children) {
            foreach ($children as $child) {
                $this->index($child);
            }
        }
    }

    /**
     * Going through text turns the objects within into arrays.
     *
     * @param array<array-key, mixed> $schema
     */
    private static function encoded(array $schema): string
    {
        try {
            return json_encode($schema, JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION);
        } catch (JsonException $cause) {
            throw new InvalidArgumentException(
                "The JSON Schema holds what JSON cannot ({$cause->getMessage()}).",
                previous: $cause,
            );
        }
    }
}
