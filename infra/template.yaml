AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: LarkPilot. Deploy it with infra/deploy, which uploads the code and keeps the secret.

Parameters:
  CodeBucket:
    Type: String
  CodePrefix:
    Type: String
    Description: The folder in CodeBucket that holds the zips and the state machines
  SecretArn:
    Type: String
    Description: A JSON object of the settings in .env.example
  SecretVersion:
    Type: String
    Description: A new version restarts the functions, which read the secret once
  Front:
    Type: String
    AllowedValues: [function-url, api-gateway]
    Default: function-url
    Description: AWS China has no function URLs, so it needs api-gateway, which also leaves out CloudFront
  CloudFront:
    Type: String
    AllowedValues: ["yes", "no"]
    Default: "yes"
    Description: With no, or behind API Gateway, web serves the site's files itself
  Answers:
    Type: String
    AllowedValues: [streamed, buffered]
    Default: streamed
    Description: How web answers through its function URL. Behind API Gateway it always buffers
  RelayUrl:
    Type: String
    Default: ""
    Description: LARKPILOT_RELAY_URL, which the functions read from the secret
  SiteUrl:
    Type: String
    Default: ""
    Description: The output of that name. It is known only after a first deployment, and the functions need it
  Running:
    Type: String
    AllowedValues: ["yes", "no"]
    Default: "yes"
    Description: With no, everything is removed but the data
  AlarmEmail:
    Type: String
    Default: ""
  LogDays:
    Type: Number
    Default: 30

Conditions:
  IsRunning: !Equals [!Ref Running, "yes"]
  UsesUrls: !And [!Condition IsRunning, !Equals [!Ref Front, function-url]]
  UsesCloudFront: !And [!Condition UsesUrls, !Equals [!Ref CloudFront, "yes"]]
  UsesGateway: !And [!Condition IsRunning, !Equals [!Ref Front, api-gateway]]
  Streams: !And [!Condition UsesUrls, !Equals [!Ref Answers, streamed]]
  UsesRelay: !And [!Condition IsRunning, !Not [!Equals [!Ref RelayUrl, ""]]]
  MailsAlarms: !And [!Condition IsRunning, !Not [!Equals [!Ref AlarmEmail, ""]]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]

Resources:
  # --- Data. It outlives the stack. ---

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: pending, AttributeType: S}
        - {AttributeName: due, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: pending, KeyType: HASH}
            - {AttributeName: due, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      # Keys only: the stream just wakes, and must not hold anyone's text.
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expiry, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Files:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  # --- callback ---

  Callback:
    Type: AWS::Serverless::Function
    Condition: IsRunning
    Properties:
      FunctionName: !Sub ${AWS::StackName}-callback
      CodeUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/callback.zip"}
      Role: !GetAtt CallbackRole.Arn
      LoggingConfig: {LogGroup: !Ref CallbackLogs}
      # For the CPU that comes with it: the first TLS handshake must fit in Feishu's 3 seconds.
      MemorySize: 512
      Timeout: 10
      Environment:
        Variables:
          LARKPILOT_TABLE: !Ref Table
          # Resolved at deployment, so that the challenge is answered with no call to AWS.
          FEISHU_APP_ID: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:FEISHU_APP_ID::${SecretVersion}}}"
          FEISHU_VERIFICATION_TOKEN: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:FEISHU_VERIFICATION_TOKEN::${SecretVersion}}}"
          FEISHU_ENCRYPT_KEY: !Sub "{{resolve:secretsmanager:${SecretArn}:SecretString:FEISHU_ENCRYPT_KEY::${SecretVersion}}}"

  CallbackLogs:
    Type: AWS::Logs::LogGroup
    Condition: IsRunning
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-callback
      RetentionInDays: !Ref LogDays

  CallbackRole:
    Type: AWS::IAM::Role
    Condition: IsRunning
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: callback
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt CallbackLogs.Arn
              # Query reads the rest of an item that is too large for one row.
              - Effect: Allow
                Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:Query"]
                Resource: !GetAtt Table.Arn

  CallbackUrl:
    Type: AWS::Lambda::Url
    Condition: UsesUrls
    Properties: {TargetFunctionArn: !GetAtt Callback.Arn, AuthType: NONE}

  CallbackUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: UsesUrls
    Properties:
      FunctionName: !Ref Callback
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE

  CallbackInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: UsesUrls
    Properties:
      FunctionName: !Ref Callback
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true

  # --- dispatch ---

  Dispatch:
    Type: AWS::Serverless::Function
    Condition: IsRunning
    Properties:
      FunctionName: !Sub ${AWS::StackName}-dispatch
      CodeUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/dispatch.zip"}
      Role: !GetAtt DispatchRole.Arn
      LoggingConfig: {LogGroup: !Ref DispatchLogs}
      MemorySize: 256
      Timeout: 120
      Environment:
        Variables:
          LARKPILOT_TABLE: !Ref Table
          LARKPILOT_SECRET: !Ref SecretArn
          LARKPILOT_SECRET_VERSION: !Ref SecretVersion
          LARKPILOT_PREPARE: !Ref Prepare
          LARKPILOT_PRODUCE: !Ref Produce
          LARKPILOT_ASSIST: !Ref Assist
          LARKPILOT_SITE_URL: !Ref SiteUrl
      Events:
        Jobs:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: LATEST
            BatchSize: 100
            ParallelizationFactor: 10
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT", "MODIFY"], "dynamodb": {"Keys": {"sk": {"S": [{"prefix": "job#"}]}}}}'
                # The function fails these on purpose, so that a job that was given up raises FailuresAlarm.
                - Pattern: '{"eventName": ["INSERT"], "dynamodb": {"Keys": {"sk": {"S": [{"prefix": "dead#"}]}}}}'
            # A failing batch blocks its shard, and the sweep finds the jobs anyway.
            FunctionResponseTypes: [ReportBatchItemFailures]
            MaximumRetryAttempts: 2
            DestinationConfig:
              OnFailure: {Destination: !GetAtt Failures.Arn}
        Sweep:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}

  # A reader of its own, so that no job waits behind a slow relay.
  Notices:
    Type: AWS::Lambda::EventSourceMapping
    Condition: UsesRelay
    Properties:
      FunctionName: !Ref Dispatch
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: LATEST
      BatchSize: 1000
      FilterCriteria:
        Filters:
          - Pattern: '{"eventName": ["INSERT", "MODIFY"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "task#"}]}, "sk": {"S": [{"prefix": "event#"}, "live", "presence"]}}}}'
      MaximumRetryAttempts: 0
      MaximumRecordAgeInSeconds: 60

  DispatchLogs:
    Type: AWS::Logs::LogGroup
    Condition: IsRunning
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-dispatch
      RetentionInDays: !Ref LogDays

  DispatchRole:
    Type: AWS::IAM::Role
    Condition: IsRunning
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: dispatch
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt DispatchLogs.Arn
              - Effect: Allow
                Action: ["secretsmanager:GetSecretValue"]
                Resource: !Ref SecretArn
              - Effect: Allow
                Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:Query"]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: ["dynamodb:Query"]
                Resource: !Sub ${Table.Arn}/index/due
              - Effect: Allow
                Action: ["states:StartExecution"]
                Resource:
                  - !Ref Prepare
                  - !Ref Produce
                  - !Ref Assist
              - Effect: Allow
                Action: ["states:DescribeExecution"]
                Resource:
                  - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Prepare.Name}:*
                  - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Produce.Name}:*
                  - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Assist.Name}:*
              # Lambda itself uses these, to read the stream and to report what it gave up on.
              - Effect: Allow
                Action: ["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator", "dynamodb:ListStreams"]
                Resource: !GetAtt Table.StreamArn
              - Effect: Allow
                Action: ["sqs:SendMessage"]
                Resource: !GetAtt Failures.Arn

  # --- step ---

  Step:
    Type: AWS::Serverless::Function
    Condition: IsRunning
    Properties:
      FunctionName: !Sub ${AWS::StackName}-step
      CodeUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/step.zip"}
      Role: !GetAtt StepRole.Arn
      LoggingConfig: {LogGroup: !Ref StepLogs}
      MemorySize: 1024
      Timeout: 900
      Environment:
        Variables:
          LARKPILOT_TABLE: !Ref Table
          LARKPILOT_SECRET: !Ref SecretArn
          LARKPILOT_SECRET_VERSION: !Ref SecretVersion
          LARKPILOT_BUCKET: !Ref Files

  StepLogs:
    Type: AWS::Logs::LogGroup
    Condition: IsRunning
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-step
      RetentionInDays: !Ref LogDays

  StepRole:
    Type: AWS::IAM::Role
    Condition: IsRunning
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: step
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt StepLogs.Arn
              - Effect: Allow
                Action: ["secretsmanager:GetSecretValue"]
                Resource: !Ref SecretArn
              - Effect: Allow
                Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:Query"]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: ["s3:GetObject", "s3:PutObject"]
                Resource: [!Sub "${Files.Arn}/tasks/*", !Sub "${Files.Arn}/templates/*"]
              - Effect: Allow
                Action: ["s3:DeleteObject"]
                Resource: !Sub ${Files.Arn}/tasks/*
              # For deleting a task. Without it, S3 also answers 403 for an object that is merely not there yet.
              - Effect: Allow
                Action: ["s3:ListBucket"]
                Resource: !GetAtt Files.Arn

  # --- web ---

  Web:
    Type: AWS::Serverless::Function
    Condition: IsRunning
    Properties:
      FunctionName: !Sub ${AWS::StackName}-web
      CodeUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/web.zip"}
      Role: !GetAtt WebRole.Arn
      LoggingConfig: {LogGroup: !Ref WebLogs}
      # It renders a download from the live copy, as a step would.
      MemorySize: 1024
      Timeout: 60
      Environment:
        Variables:
          LARKPILOT_ANSWERS: !If [Streams, streamed, buffered]
          LARKPILOT_TABLE: !Ref Table
          LARKPILOT_BUCKET: !Ref Files
          LARKPILOT_SECRET: !Ref SecretArn
          LARKPILOT_SECRET_VERSION: !Ref SecretVersion
          LARKPILOT_SITE_URL: !Ref SiteUrl

  WebLogs:
    Type: AWS::Logs::LogGroup
    Condition: IsRunning
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-web
      RetentionInDays: !Ref LogDays

  WebRole:
    Type: AWS::IAM::Role
    Condition: IsRunning
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: web
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt WebLogs.Arn
              - Effect: Allow
                Action: ["secretsmanager:GetSecretValue"]
                Resource: !Ref SecretArn
              - Effect: Allow
                Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:Query"]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: ["s3:GetObject"]
                Resource: [!Sub "${Files.Arn}/tasks/*", !Sub "${Files.Arn}/templates/*"]
              - Effect: Allow
                Action: ["s3:PutObject"]
                Resource: [!Sub "${Files.Arn}/tasks/*/live/*", !Sub "${Files.Arn}/tasks/*/drafts.json"]
              - Effect: Allow
                Action: ["s3:ListBucket"]
                Resource: !GetAtt Files.Arn

  WebUrl:
    Type: AWS::Lambda::Url
    Condition: UsesUrls
    Properties:
      TargetFunctionArn: !GetAtt Web.Arn
      AuthType: NONE
      InvokeMode: !If [Streams, RESPONSE_STREAM, BUFFERED]

  WebUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: UsesUrls
    Properties:
      FunctionName: !Ref Web
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE

  WebInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: UsesUrls
    Properties:
      FunctionName: !Ref Web
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true

  # --- Workflows ---

  Prepare:
    Type: AWS::Serverless::StateMachine
    Condition: IsRunning
    Properties:
      Name: !Sub ${AWS::StackName}-prepare
      DefinitionUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/prepare.asl.json"}
      DefinitionSubstitutions: {StepFunction: !GetAtt Step.Arn}
      Role: !GetAtt WorkflowRole.Arn

  Produce:
    Type: AWS::Serverless::StateMachine
    Condition: IsRunning
    Properties:
      Name: !Sub ${AWS::StackName}-produce
      DefinitionUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/produce.asl.json"}
      DefinitionSubstitutions: {StepFunction: !GetAtt Step.Arn}
      Role: !GetAtt WorkflowRole.Arn

  Assist:
    Type: AWS::Serverless::StateMachine
    Condition: IsRunning
    Properties:
      Name: !Sub ${AWS::StackName}-assist
      DefinitionUri: {Bucket: !Ref CodeBucket, Key: !Sub "${CodePrefix}/assist.asl.json"}
      DefinitionSubstitutions: {StepFunction: !GetAtt Step.Arn}
      Role: !GetAtt WorkflowRole.Arn

  WorkflowRole:
    Type: AWS::IAM::Role
    Condition: IsRunning
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: states.amazonaws.com}}
      Policies:
        - PolicyName: workflow
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["lambda:InvokeFunction"]
                Resource: !GetAtt Step.Arn

  # --- API Gateway, where there are no function URLs ---

  Gateway:
    Type: AWS::ApiGatewayV2::Api
    Condition: UsesGateway
    Properties: {Name: !Ref AWS::StackName, ProtocolType: HTTP}

  GatewayStage:
    Type: AWS::ApiGatewayV2::Stage
    Condition: UsesGateway
    Properties: {ApiId: !Ref Gateway, StageName: $default, AutoDeploy: true}

  CallbackIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: UsesGateway
    Properties:
      ApiId: !Ref Gateway
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Callback.Arn
      PayloadFormatVersion: "2.0"

  CallbackRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: UsesGateway
    Properties:
      ApiId: !Ref Gateway
      RouteKey: POST /feishu/callback
      Target: !Sub integrations/${CallbackIntegration}

  CallbackGatewayPermission:
    Type: AWS::Lambda::Permission
    Condition: UsesGateway
    Properties:
      FunctionName: !Ref Callback
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/*

  WebIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: UsesGateway
    Properties:
      ApiId: !Ref Gateway
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Web.Arn
      PayloadFormatVersion: "2.0"

  WebRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: UsesGateway
    Properties:
      ApiId: !Ref Gateway
      RouteKey: $default
      Target: !Sub integrations/${WebIntegration}

  WebGatewayPermission:
    Type: AWS::Lambda::Permission
    Condition: UsesGateway
    Properties:
      FunctionName: !Ref Web
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/*

  # --- The site ---

  Site:
    Type: AWS::S3::Bucket
    Condition: UsesCloudFront
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  SiteAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Condition: UsesCloudFront
    Metadata:
      # AWS China lacks this type, and never creates it.
      cfn-lint: {config: {ignore_checks: [E3006]}}
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  SitePolicy:
    Type: AWS::S3::BucketPolicy
    Condition: UsesCloudFront
    Properties:
      Bucket: !Ref Site
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: s3:GetObject
            Resource: !Sub ${Site.Arn}/*
            Condition:
              StringEquals:
                AWS:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}

  SiteHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Condition: UsesCloudFront
    Metadata:
      cfn-lint: {config: {ignore_checks: [E3006]}}
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        SecurityHeadersConfig:
          ContentSecurityPolicy:
            ContentSecurityPolicy: !Sub "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'; img-src 'self' data:; connect-src 'self' ${RelayUrl}"
            Override: true
          ContentTypeOptions: {Override: true}
          ReferrerPolicy: {ReferrerPolicy: no-referrer, Override: true}
          StrictTransportSecurity: {AccessControlMaxAgeSec: 31536000, Override: true}

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: UsesCloudFront
    Properties:
      DistributionConfig:
        Enabled: true
        DefaultRootObject: index.html
        Origins:
          - Id: site
            DomainName: !GetAtt Site.RegionalDomainName
            OriginAccessControlId: !Ref SiteAccess
            S3OriginConfig: {OriginAccessIdentity: ""}
          - Id: web
            DomainName: !Select [2, !Split ["/", !GetAtt WebUrl.FunctionUrl]]
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginReadTimeout: 60}
        # AWS's managed CachingDisabled and AllViewerExceptHostHeader.
        CacheBehaviors:
          - PathPattern: /api/*
            TargetOriginId: web
            ViewerProtocolPolicy: redirect-to-https
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
          - PathPattern: /auth/*
            TargetOriginId: web
            ViewerProtocolPolicy: redirect-to-https
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
          - PathPattern: /s/*
            TargetOriginId: web
            ViewerProtocolPolicy: redirect-to-https
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
        DefaultCacheBehavior:
          TargetOriginId: site
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          # AWS's managed CachingOptimized.
          CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6
          ResponseHeadersPolicyId: !Ref SiteHeaders

  # --- When things fail ---

  Failures:
    Type: AWS::SQS::Queue
    Condition: IsRunning
    Properties: {MessageRetentionPeriod: 1209600, SqsManagedSseEnabled: true}

  Alarms:
    Type: AWS::SNS::Topic
    Condition: IsRunning

  AlarmMail:
    Type: AWS::SNS::Subscription
    Condition: MailsAlarms
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: A job or a wake-up was given up. See the dispatch log.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt Failures.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  CallbackAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: The callback crashed or timed out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref Callback}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: The callback was throttled. Raise the account's quota of concurrent executions.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref Callback}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  PrepareAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: A task failed for a reason that its asker cannot mend.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Prepare}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ProduceAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: A task failed for a reason that its asker cannot mend.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Produce}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  AssistAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsRunning
    Properties:
      AlarmDescription: Checking a wish or archiving a task failed.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Assist}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  Table:
    Value: !Ref Table
  Files:
    Value: !Ref Files
  CallbackUrl:
    Condition: IsRunning
    Value: !If
      - UsesUrls
      - !Sub ${CallbackUrl.FunctionUrl}feishu/callback
      - !Sub ${Gateway.ApiEndpoint}/feishu/callback
  HealthUrl:
    Condition: IsRunning
    Value: !If
      - UsesUrls
      - !Sub ${WebUrl.FunctionUrl}health
      - !Sub ${Gateway.ApiEndpoint}/health
  Site:
    Condition: UsesCloudFront
    Value: !Ref Site
  SiteUrl:
    Condition: IsRunning
    Value: !If
      - UsesCloudFront
      - !Sub https://${Distribution.DomainName}/
      - !If [UsesUrls, !GetAtt WebUrl.FunctionUrl, !Sub "${Gateway.ApiEndpoint}/"]
