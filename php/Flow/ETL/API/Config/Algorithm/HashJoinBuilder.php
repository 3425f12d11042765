<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

final class HashJoinBuilder extends SpillingBuilder implements JoinAlgorithmBuilder {}
